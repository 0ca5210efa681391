import './client/no-eval.ts'
import './ui/base.css'

import { QueryClientProvider } from '@tanstack/react-query'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { keepAnswersFresh, queryClient } from './client/queries.ts'
import { followStrains } from './features/conversation/strains.ts'
import { arrive, followPresence } from './features/people/presence.ts'
import { App } from './shell/app.tsx'
import { followTheme } from './shell/theme.ts'

followTheme()
followStrains()
keepAnswersFresh()
followPresence()
void arrive()

const root = document.getElementById('root')
if (!root) throw new Error('index.html has no #root.')

createRoot(root).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
)
