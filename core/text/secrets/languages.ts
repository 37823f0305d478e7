// How languages other than English name a secret, and lead up to it.

/** Each counts as "password" does. */
export const FOREIGN_PASSWORD = [
  'passwort|kennwort|wachtwoord|(?:l[öo]senord|passord)(?:et)?|adgangskode|salasana|jelszó',
  "contrase[ñn]a|mot de passe|senha|palavra-passe|parol[aă]|parola d'ordine",
  'hasło|haslo|heslo|lozinka|[şs]ifre(?:si|m|niz)?|парол[ьяеа]м?|κωδικός',
  '密[码碼钥鑰]|口令|パスワード|暗証番号|비밀번호|암호|mật khẩu|kata sandi|รหัสผ่าน',
  'كلمة (?:المرور|السر)|رمز عبور|סיסמה|पासवर्ड',
].join('|')

/** Each counts as "key" does. */
export const FOREIGN_KEY =
  'schlüssel|sleutel|clave|chave|chiave|clé|klucz|ключ|токен|令牌|トークン|キー|토큰'

/** "For", as in "the password for the database". */
export const FOREIGN_FOR = 'für|vom|zum|voor|van|för|till|del?|du|pour|para|d[aoi]|per|dla|от|для|к'

/** "Is", with the space before it where the language has one. */
export const FOREIGN_IS =
  ' (?:ist|lautet|är|er|es|est|è|é|jest|je|adalah|là|это|هي)(?=[ :])| ?(?:是|为|為|[改设設]成了?|は|는|은)'
