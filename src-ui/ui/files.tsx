import { Upload } from 'lucide-react'
import { useRef } from 'react'
import { routeUrl } from '../api/base.ts'
import { Button } from './Button.tsx'

/** The browser streams the file to disk, however large it is. */
export function saveFile(route: string, params: Record<string, string>): void {
  Object.assign(document.createElement('a'), {
    href: routeUrl(`${route}?${new URLSearchParams(params)}`),
    download: '',
  }).click()
}

interface FileButtonProps {
  label: string
  accept?: string
  multiple?: boolean
  onPick: (...files: [File, ...File[]]) => void
}

export function FileButton({ label, onPick, ...picker }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null)
  function pick(element: HTMLInputElement): void {
    const [first, ...rest] = element.files ?? []
    // Otherwise choosing the same file again would do nothing.
    element.value = ''
    if (first) onPick(first, ...rest)
  }
  return (
    <>
      <Button icon={Upload} onClick={() => input.current?.click()}>
        {label}
      </Button>
      <input ref={input} hidden type="file" {...picker} onChange={({ target }) => pick(target)} />
    </>
  )
}
