import type { TeamSummary } from '../../../src-host/contract/personas.ts'
import { folderName } from '../../ui/format.ts'
import { Avatar } from '../../ui/marks.tsx'
import css from './personas.module.css'
import { AccessChip } from './Tile.tsx'

/** `wholePaths` is for deciding on a file from elsewhere, where a folder's last name would hide too much. */
export function TeamMembers({ workers, wholePaths }: { workers: TeamSummary['workers']; wholePaths?: boolean }) {
  return (
    <ul className={css.members}>
      {workers.map(({ name, persona, project, access }) => (
        <li key={name}>
          <Avatar name={name} size={20} />
          <span title={project ?? undefined}>
            {name}{' '}
            <small>
              {[persona, project && (wholePaths ? project : folderName(project))].filter(Boolean).join(' · ')}
            </small>
          </span>
          <AccessChip access={access} />
        </li>
      ))}
    </ul>
  )
}
