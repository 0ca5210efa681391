import type { Schedule, TimingInput } from '../../../main/contract/index.ts'

export const unitSeconds = { minutes: 60, hours: 3600, days: 86_400 }
export const dayChoices = {
  '*': 'Every day',
  '1-5': 'Monday to Friday',
  '0,6': 'Saturday and Sunday',
  '1': 'Mondays',
  '2': 'Tuesdays',
  '3': 'Wednesdays',
  '4': 'Thursdays',
  '5': 'Fridays',
  '6': 'Saturdays',
  '0': 'Sundays',
}

/** Every field of the form, so that a change of `way` loses nothing that was typed. */
export interface TimingForm {
  way: 'once' | 'days' | 'interval' | 'cron'
  when: string
  days: string
  time: string
  count: string
  unit: keyof typeof unitSeconds
  cron: string
  timeZone: string
}

export function formOf(schedule: Schedule | undefined): TimingForm {
  const blank: TimingForm = {
    ...{ way: 'once', when: '', days: '*', time: '09:00', count: '1', unit: 'hours', cron: '' },
    timeZone: schedule?.timeZone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone,
  }
  const timing = schedule?.timing
  if (!timing) return blank

  if ('at' in timing) {
    // Swedish writes its dates as ISO does.
    const when = new Date(timing.at).toLocaleString('sv', { timeZone: blank.timeZone }).slice(0, 16)
    return { ...blank, when }
  }
  if ('everySeconds' in timing) {
    const fits = (unit: TimingForm['unit']) => timing.everySeconds % unitSeconds[unit] === 0
    const unit = (['days', 'hours'] as const).find(fits) ?? 'minutes'
    return {
      ...blank,
      way: 'interval',
      unit,
      count: String(timing.everySeconds / unitSeconds[unit]),
    }
  }

  const { cron } = timing
  const [, minute = '', hour = '', days = ''] = /^(\d\d?) (\d\d?) \* \* (\S+)$/.exec(cron) ?? []
  if (!(days in dayChoices)) return { ...blank, way: 'cron', cron }
  const time = `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`
  return { ...blank, way: 'days', days, time, cron }
}

export function inputOf(form: TimingForm): TimingInput {
  const { timeZone } = form
  const [hour, minute] = form.time.split(':').map(Number)

  switch (form.way) {
    case 'once':
      return { timeZone, when: form.when }
    case 'days':
      return { timeZone, cron: `${minute} ${hour} * * ${form.days}` }
    case 'interval':
      return { timeZone, everySeconds: Math.round(Number(form.count) * unitSeconds[form.unit]) }
    case 'cron':
      return { timeZone, cron: form.cron }
  }
}

export function isFilled({ way, when, time, count, cron }: TimingForm): boolean {
  return { once: when, days: time, interval: count, cron }[way].trim() !== ''
}
