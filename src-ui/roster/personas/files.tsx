import { LIMITS } from '../../../src-host/contract/limits.ts'
import { FileButton } from '../../ui/files.tsx'
import { useText } from '../../ui/text.ts'
import { toast } from '../../ui/toasts.tsx'
import { text } from './locales.ts'

export interface TextFile {
  name: string
  text: string
}

interface ImportButtonProps {
  accept: string
  multiple?: boolean
  onRead: (files: TextFile[]) => void
}

export function ImportButton({ onRead, ...picker }: ImportButtonProps) {
  const t = useText(text)
  async function read(files: File[]): Promise<void> {
    if (files.reduce((bytes, { size }) => bytes + size, 0) > LIMITS.requestBytes) return toast(t.cantRead, t.tooLarge)
    onRead(await Promise.all(files.map(async (file) => ({ name: file.name, text: await file.text() }))))
  }
  const onPick = (...files: File[]) => read(files).catch((error: Error) => toast(t.cantRead, error.message))
  return <FileButton label={t.import} onPick={onPick} {...picker} />
}
