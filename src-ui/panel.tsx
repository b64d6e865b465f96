export { mountStyles } from './dsh/styles.ts'
