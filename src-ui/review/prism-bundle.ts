export { Highlight, Prism } from 'prism-react-renderer'
