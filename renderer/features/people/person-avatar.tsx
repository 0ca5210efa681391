import {
  Bird,
  Cat,
  Dog,
  Fish,
  Flower2,
  type LucideIcon,
  Moon,
  Rabbit,
  Snail,
  Squirrel,
  TreeDeciduous,
  Turtle,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { AvatarId, Person } from '../../../main/contract/index.ts'
import { initialOf } from '../../ui/wording.ts'
import './person-avatar.css'

const pictures: Record<AvatarId, LucideIcon | undefined> = {
  initial: undefined,
  bird: Bird,
  cat: Cat,
  dog: Dog,
  fish: Fish,
  rabbit: Rabbit,
  snail: Snail,
  squirrel: Squirrel,
  turtle: Turtle,
  flower: Flower2,
  tree: TreeDeciduous,
  moon: Moon,
}

interface PersonAvatarProps {
  person: Pick<Person, 'name' | 'avatar'>
  size?: 'small' | 'medium' | 'large'
}

/** Round, where an agent's is square. */
export function PersonAvatar({ person, size = 'medium' }: PersonAvatarProps): ReactNode {
  const Picture = pictures[person.avatar]

  return (
    <span
      className="person-avatar"
      data-size={size}
      data-initial={Picture ? undefined : initialOf(person.name)}
      aria-hidden
    >
      {Picture && <Picture />}
    </span>
  )
}
