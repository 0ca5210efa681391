import './client/no-eval.ts'
import './ui/base.css'

import { QueryClientProvider } from '@tanstack/react-query'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { keepAnswersFresh, queryClient } from './client/queries.ts'
import { followStrains } from './features/conversation/strains.ts'
import { followPanel, tellOfActivity } from './features/panel/main-window.ts'
import { joinWhoeverIsIn } from './features/panel/panel-presence.ts'
import { Panel } from './features/panel/panel.tsx'
import { arrive, followPresence } from './features/people/presence.ts'
import { App } from './shell/app.tsx'
import { goTo } from './shell/navigation.ts'
import { followTheme } from './shell/theme.ts'

followTheme()
followStrains()
keepAnswersFresh()

const isPanel = new URLSearchParams(location.search).has('panel')
if (isPanel) {
  // A tab that was the main window may have been on any screen, and the panel has only one.
  goTo('conversation')
  tellOfActivity()
  void joinWhoeverIsIn()
} else {
  followPanel()
  followPresence()
  void arrive()
}

const root = document.getElementById('root')
if (!root) throw new Error('index.html has no #root.')

createRoot(root).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>{isPanel ? <Panel /> : <App />}</QueryClientProvider>
  </StrictMode>,
)
