import { FileInput } from 'lucide-react'
import { type ReactNode, useRef } from 'react'
import { Button } from './button.tsx'

interface FileButtonProps {
  /** The endings on offer, such as ".json". */
  accept?: string
  busy?: boolean
  small?: boolean
  onFile: (file: File) => void
  children: ReactNode
}

/** Opens the system's dialog for choosing a file. */
export function FileButton({ accept, busy, small, onFile, children }: FileButtonProps): ReactNode {
  const picker = useRef<HTMLInputElement>(null)

  return (
    <>
      <Button icon={FileInput} busy={busy} small={small} onClick={() => picker.current?.click()}>
        {children}
      </Button>
      <input
        ref={picker}
        type="file"
        accept={accept}
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) onFile(target.files[0])
          target.value = ''
        }}
      />
    </>
  )
}
