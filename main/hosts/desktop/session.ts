import { app, dialog, protocol, session, shell } from 'electron'
import { messageOf, toCroftError } from '../../base/failures.ts'
import { httpStatusOf } from '../../contract/index.ts'
import { answerWithPageFile } from '../page/index.ts'
import { isOwnPage } from './ipc-bridge.ts'

const scheme = 'croft'

/** Must come before the app is ready. With an origin of its own, "self" means the page's files only. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme, privileges: { standard: true, secure: true } }])
}

/** Serves the page, and keeps every web view from going or reaching anywhere else. */
export function confineSession(): void {
  protocol.handle(scheme, ({ url }) =>
    answerWithPageFile(url).catch((error: unknown) => {
      const { message, code } = toCroftError(error)
      return new Response(message, { status: httpStatusOf[code] })
    }),
  )

  const { defaultSession } = session
  const isAllowed = (permission: string) => permission === 'clipboard-sanitized-write'
  defaultSession.setPermissionCheckHandler((_page, permission) => isAllowed(permission))
  defaultSession.setPermissionRequestHandler((_page, permission, grant) =>
    grant(isAllowed(permission)),
  )

  // Away from macOS, Chromium would fetch its dictionaries from Google unasked.
  if (process.platform !== 'darwin') defaultSession.setSpellCheckerLanguages([])

  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-attach-webview', (event) => event.preventDefault())
    contents.on('will-navigate', (event) => {
      if (isOwnPage(event.url) && event.url === contents.getURL()) return
      event.preventDefault()
      openOutside(event.url)
    })
    contents.setWindowOpenHandler(({ url }) => {
      openOutside(url)
      return { action: 'deny' }
    })
  })
}

/** Any other scheme could start a program, and a link's address may come from a model. */
export function openOutside(url: string): void {
  if (!/^(https?|mailto):/.test(url)) return

  shell.openExternal(url).catch((error: unknown) => {
    dialog.showErrorBox('The link could not be opened', messageOf(error))
  })
}
