export { answerMcp } from './http.ts'
export { serveMcpOnStreams } from './stdio.ts'
