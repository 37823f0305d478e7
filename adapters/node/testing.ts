// What `turnkeeper/testing` exports. None of it touches the clock or the disk, or needs Node.
export * from '../../ports/driven/memory.ts'
export * from './conformance.ts'
export * from './fake-clock.ts'
