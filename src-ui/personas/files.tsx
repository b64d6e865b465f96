import { Upload } from 'lucide-react'
import { useRef } from 'react'
import { LIMITS } from '../../src-host/contract/limits.ts'
import { ROUTES } from '../api/base.ts'
import { Button } from '../ui/Button.tsx'
import { useText } from '../ui/text.ts'
import { toast } from '../ui/toasts.tsx'
import { text } from './locales.ts'

export interface TextFile {
  name: string
  text: string
}

export function download(route: string, name: string): void {
  Object.assign(document.createElement('a'), {
    href: `${ROUTES}${route}?${new URLSearchParams({ name })}`,
    download: '',
  }).click()
}

interface ImportButtonProps {
  accept: string
  multiple?: boolean
  onRead: (files: TextFile[]) => void
}

export function ImportButton({ onRead, ...picker }: ImportButtonProps) {
  const t = useText(text)
  const input = useRef<HTMLInputElement>(null)
  async function read(element: HTMLInputElement): Promise<void> {
    const files = [...(element.files ?? [])]
    // Otherwise choosing the same file again would do nothing.
    element.value = ''
    if (files.reduce((bytes, { size }) => bytes + size, 0) > LIMITS.requestBytes) return toast(t.cantRead, t.tooLarge)
    if (files.length > 0)
      onRead(await Promise.all(files.map(async (file) => ({ name: file.name, text: await file.text() }))))
  }
  return (
    <>
      <Button icon={Upload} onClick={() => input.current?.click()}>
        {t.import}
      </Button>
      <input
        ref={input}
        hidden
        type="file"
        {...picker}
        onChange={({ target }) => void read(target).catch((error: Error) => toast(t.cantRead, error.message))}
      />
    </>
  )
}
