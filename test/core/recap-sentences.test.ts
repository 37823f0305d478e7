// How a message is parted into plain sentences, and how those are measured and cut.
import { expect, test } from 'vitest'
import { sentencesOf } from '../../core/recap/markdown.ts'
import { clip, line } from '../../core/recap/prose.ts'
import { capitalised, closed, cutTo, wordCount } from '../../core/recap/words.ts'

const textsOf = (message) => sentencesOf(message).map(({ text }) => text)

test.for([
  ['See [the docs](https://x.dev/a) and ![a chart](a.png).', ['See the docs and a chart.']],
  ['>> It is **very** _nearly_ ~~all~~ *done* ✅', ['It is very nearly all done']],
  ['Match src/**/*.ts and a_b_c with 2 * 3 * 4', ['Match src/**/*.ts and a_b_c with 2 * 3 * 4']],
  ['Keep `*a*` and `` _b_ ``', ['Keep *a* and _b_']],
  ['[Image #12] Press <kbd>Esc</kbd><br />now', ['Press Esc now']],
  ['Edit @~/work/app/src/main.ts, not src/a/b.ts', ['Edit main.ts, not src/a/b.ts']],
  [
    'Use a map, e.g. this one. He said "no." Wait... what?',
    ['Use a map, e.g. this one.', 'He said "no."', 'Wait... what?'],
  ],
  ['修好了。他说「好。」然后走了。', ['修好了。', '他说「好。」然后走了。']],
  ['One\r\n  ````md\r\n```\r\ncode\r\n```\r\n````\r\nTwo\rThree', ['One', 'Two', 'Three']],
  ['One\n~~~\ncode\n~~~\n```inline``` stays', ['One', 'inline stays']],
  ['  $ npm test\n  at run (a.js:1)\n},\n├ a\n| a | b |\n---\nOver', ['Over']],
  ['<ide_file path="a">x\ny</ide_file>\n<system-reminder>z</system-reminder> Fix it', ['Fix it']],
  ['~/.zshrc is read\n~5 s are saved', ['~/.zshrc is read', '~5 s are saved']],
  ['Edit /home/me/app/main.ts and app/src/ui/page.ts', ['Edit main.ts and page.ts']],
  ['[Pasted text #1 +40 lines] Explain [Image #2]', ['Explain']],
  ['A stray ` goes, and so does✅a tick', ['A stray goes, and so does a tick']],
  ['Run ``npm test`` and `ls`', ['Run npm test and ls']],
  [`Run \`${'x'.repeat(70)}\` now`, [`Run ${'x'.repeat(59)}… now`]],
  ['> > Quoted twice\n>Tightly\n  > Indented', ['Quoted twice', 'Tightly', 'Indented']],
  ['It needs a>b, and C# 12', ['It needs a>b, and C# 12']],
  [
    '**12. Port it** now. It took 3. Then it held.',
    ['12. Port it now.', 'It took 3.', 'Then it held.'],
  ],
  ['修好了。 Run it.', ['修好了。', 'Run it.']],
  ['Keep <my-tag>this</my-tag> here', ['Keep <my-tag>this</my-tag> here']],
  ['<b>Stop</b> here', ['Stop here']],
  ['<a-b>1</a-b><a-b>2</a-b>\n\n<c_d>3</c_d>Fix it', ['Fix it']],
  [
    '|Lint|fail|\n  | Build | ❌ failing |\n| Docs | no failures |',
    ['Lint fail', 'Build ❌ failing'],
  ],
  ['Use a | b | fail as the pipe', ['Use a | b | fail as the pipe']],
])('the prose of %j', ([message, texts]) => expect(textsOf(message)).toEqual(texts))

test.for([
  ['  ### Plan', 'heading', 'Plan'],
  ['**What changed**: ', 'heading', 'What changed:'],
  ['**It works.**', 'text', 'It works.'],
  ['#12 is open', 'text', '#12 is open'],
  ['12)  [x]  Port it', 'item', 'Port it'],
  ['• Port it', 'item', 'Port it'],
  ['a - b', 'text', 'a - b'],
  ['Port it to C# now', 'text', 'Port it to C# now'],
  ['It is **done**', 'text', 'It is done'],
  ['**Note**:slow', 'text', 'Note:slow'],
])('the role of %j', ([line, role, text]) => {
  expect(sentencesOf(line)).toEqual([{ role, text, line: 0 }])
})

test('only the ends of a long message are read', () => {
  const lines = Array.from({ length: 200 }, (_, at) => `Line ${at}`)
  expect(textsOf(lines.join('\n\n'))).toEqual([...lines.slice(0, 60), ...lines.slice(-60)])
})

test('only the first sentence of an entry begins it', () => {
  expect(sentencesOf('- Port it. Test it.\n  - Twice').map(({ role }) => role)).toEqual([
    'item',
    'detail',
    'detail',
  ])
})

test('only the start of an endless line is read', () => {
  expect(textsOf(`${'It goes on. '.repeat(200)}It ends.`)).not.toContain('It ends.')
})

test.for([
  [wordCount, ['修复登录页面'], 3],
  [wordCount, ['x'.repeat(81)], 3],
  [cutTo, ['one two three four five, six seven', 6], 'one two three four five…'],
  [cutTo, ['one, two three four five', 4], 'one, two three four…'],
  [cutTo, ['one two', 0], ''],
  [closed, ['He said "no."'], 'He said "no."'],
  [closed, ['a, b ;'], 'a, b.'],
  [capitalised, ['it’s, then'], 'It’s, then'],
  [capitalised, ['main.ts is'], 'main.ts is'],
  [capitalised, ['useState is'], 'useState is'],
  [wordCount, ['แก้ไขหน้าเข้าสู่ระบบ'], 4],
  [cutTo, ['one two, three', 2], 'one two…'],
  [cutTo, ['It is done... or not', 3], 'It is done…'],
  [closed, ['It needs these:'], 'It needs these.'],
  [clip, ['one two', 7], 'one two'],
  [clip, ['one two', 5], 'one…'],
  [line, ['one \r\n\ttwo', 20], 'one two'],
])('a text’s length, cut, end and capital: case %#', ([write, args, result]) =>
  expect(write(...args)).toBe(result),
)
