import { type ReactNode, useId } from 'react'
import { type AvatarId, avatars } from '../../../main/contract/index.ts'
import { PersonAvatar } from './person-avatar.tsx'

interface AvatarFieldProps {
  name: string
  value: AvatarId
  onChoose: (avatar: AvatarId) => void
}

export function AvatarField({ name, value, onChoose }: AvatarFieldProps): ReactNode {
  const group = useId()

  return (
    <fieldset className="field">
      <legend>Picture</legend>
      <div className="avatar-choices">
        {avatars.map((avatar) => (
          <label key={avatar}>
            <input
              type="radio"
              name={group}
              aria-label={avatar}
              checked={avatar === value}
              onChange={() => onChoose(avatar)}
            />
            <PersonAvatar person={{ name: name.trim() || '?', avatar }} />
          </label>
        ))}
      </div>
    </fieldset>
  )
}
