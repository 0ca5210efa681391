import { type ReactNode, useState } from 'react'
import {
  type Budget,
  describeCost,
  describeDollars,
  describeTokens,
  tokensOf,
} from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { ActionDialog } from '../../ui/dialog.tsx'
import { TextField } from '../../ui/fields.tsx'
import { Tag } from '../../ui/marks.tsx'
import { Meter } from '../../ui/meter.tsx'
import { Notice } from '../../ui/notice.tsx'
import { Section } from '../../ui/section.tsx'
import { Loaded } from '../../ui/states.tsx'
import './usage.css'

export function DailyCaps(): ReactNode {
  const listed = useAnswer('budgets.list', {}, { once: true })

  return (
    <Section
      title="Daily caps"
      hint="At a cap, work stops and says so. The count starts again at midnight."
    >
      <AdultsCap />
      <Loaded query={listed}>
        {({ budgets }) => (
          <ul className="card divided">
            {budgets.map((budget) => (
              <BudgetRow key={budget.agent ?? ''} budget={budget} />
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  )
}

function AdultsCap(): ReactNode {
  const { dailyTokens = null, dailyCost = null } =
    useAnswer('children.ownRules', {}).data?.rules ?? {}
  const caps = [
    ...(dailyTokens === null ? [] : [`${dailyTokens.toLocaleString()} tokens`]),
    ...(dailyCost === null ? [] : [describeDollars(dailyCost)]),
  ]
  if (caps.length === 0) return null

  return (
    <Notice tone="plain">
      An adult has capped your day at {caps.join(' and ')}. Your own caps, below, can only lower
      that.
    </Notice>
  )
}

function BudgetRow({ budget }: { budget: Budget }): ReactNode {
  const { agent, dailyTokens, dailyCost, today } = budget
  const [editing, setEditing] = useState(false)
  const whom = agent ?? 'all agents'

  return (
    <li className="stack tight">
      <div className="row">
        <strong className="grow">{agent ?? 'All agents together'}</strong>
        <Button small aria-label={`Set caps for ${whom}`} onClick={() => setEditing(true)}>
          Set caps
        </Button>
      </div>
      <div className="field-grid">
        <Cap
          label={`Tokens of ${whom} today`}
          used={tokensOf(today)}
          usedWords={describeTokens(today)}
          cap={dailyTokens}
          describeCap={(tokens) => tokens.toLocaleString('en')}
        />
        <Cap
          label={`Cost of ${whom} today`}
          used={today.knownCost}
          usedWords={describeCost(today)}
          isUnknown={today.cost === null}
          cap={dailyCost}
          describeCap={describeDollars}
        />
      </div>
      {editing && <CapsDialog budget={budget} whom={whom} onClose={() => setEditing(false)} />}
    </li>
  )
}

interface CapProps {
  label: string
  used: number
  usedWords: string
  /** More may have been used than is known. */
  isUnknown?: boolean
  cap: number | null
  describeCap: (cap: number) => string
}

function Cap({ label, used, usedWords, isUnknown, cap, describeCap }: CapProps): ReactNode {
  if (cap === null) return <p className="hint">Today: {usedWords} · no cap</p>

  const isReached = used >= cap
  const share = isReached ? 1 : isUnknown ? null : used / cap

  return (
    <div className="cap">
      <p className="hint">
        Today: {usedWords} · cap {describeCap(cap)}{' '}
        {isReached && <Tag tone="attention">Reached</Tag>}
      </p>
      <Meter label={label} share={share} tone={isReached ? 'attention' : 'plain'} />
    </div>
  )
}

function CapsDialog(props: { budget: Budget; whom: string; onClose: () => void }): ReactNode {
  const { budget, whom, onClose } = props
  const [tokens, setTokens] = useState(budget.dailyTokens?.toString() ?? '')
  const [cost, setCost] = useState(budget.dailyCost?.toString() ?? '')

  const capOf = (text: string) => (text === '' ? null : Number(text))
  const caps = { agent: budget.agent, dailyTokens: capOf(tokens), dailyCost: capOf(cost) }

  return (
    <ActionDialog
      title={`Daily caps for ${whom}`}
      verb="Save"
      action={() => call('budgets.set', caps)}
      onClose={onClose}
    >
      <TextField
        label="Tokens a day"
        hint="In and out together, on every model."
        type="number"
        min={0}
        placeholder="No cap"
        value={tokens}
        onText={setTokens}
      />
      <TextField
        label="US dollars a day"
        hint="While this is set, a model whose price is unknown is not used."
        type="number"
        min={0}
        step="any"
        placeholder="No cap"
        value={cost}
        onText={setCost}
      />
    </ActionDialog>
  )
}
