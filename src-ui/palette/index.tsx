import { Command, X } from 'lucide-react'
import { useEffect, useLayoutEffect, useRef } from 'react'
import { tinykeys } from 'tinykeys'
import { isDesktop } from '../dsh/forks.ts'
import type { Feature } from '../shell/feature.ts'
import { isPanelKey } from '../shell/keys.ts'
import { closeDialog, showDialog, useCompact, useLayout } from '../shell/navigation.ts'
import { IconButton } from '../ui/Button.tsx'
import { deferred } from '../ui/deferred.tsx'
import { text as uiText } from '../ui/locales.ts'
import { MenuItem } from '../ui/Menu.tsx'
import { localized, useText } from '../ui/text.ts'
import { useEntries } from './actions.tsx'
import { Keys } from './Keys.tsx'
import { text } from './locales.ts'
import css from './palette.module.css'

const Palette = deferred('Palette')
const Sheet = deferred('Sheet')

/** Desktop keeps the shorter one for its own search, and never passes it to the page. */
const OPEN_KEYS = isDesktop() ? '$mod+Shift+k' : '$mod+k'
const FIELDS = 'input:not([type="checkbox"]), textarea, select, [contenteditable], [role="combobox"]'

const openPalette = () => showDialog(<Palette />)

/** Keys count only while the panel has the focus, so DSH's chat keeps its own. */
function Shortcuts() {
  const covers = useLayout().size === 'workbench'
  const entries = useEntries()
  const latest = useRef(entries)
  useLayoutEffect(() => void (latest.current = entries))
  const bound = entries.flatMap(({ keys }) => keys ?? []).join('\n')
  useEffect(() => {
    function ignore({ target, repeat, isComposing, key, ctrlKey, metaKey }: KeyboardEvent): boolean {
      if (repeat || isComposing || !(target instanceof Element) || !isPanelKey(target, covers)) return true
      return target.matches(FIELDS) && !(key.toLowerCase() === 'k' && (ctrlKey || metaKey))
    }
    const handler = (keys: string) => (event: KeyboardEvent) => {
      event.preventDefault()
      ;(latest.current.find((entry) => entry.keys === keys)?.run ?? openPalette)()
    }
    const bindings = [OPEN_KEYS, ...bound.split('\n')].map((keys) => [keys, handler(keys)])
    return tinykeys(window, Object.fromEntries(bindings), { ignore })
  }, [bound, covers])
  return null
}

function ShortcutList() {
  const t = useText(text)
  const { close } = useText(uiText)
  const rows = [{ label: t.palette, keys: OPEN_KEYS }, ...useEntries(), ...t.onACard]
  return (
    <Sheet label={t.shortcuts}>
      <div className={css.heading}>
        <h2>{t.shortcuts}</h2>
        <IconButton icon={X} label={close} onClick={closeDialog} />
      </div>
      <div tabIndex={0} className={css.list}>
        {rows.map(
          ({ label, keys }) =>
            keys && (
              <div key={label} className={css.row}>
                <span>{label}</span>
                <Keys keys={keys} />
              </div>
            ),
        )}
      </div>
    </Sheet>
  )
}

function PaletteButton() {
  const t = useText(text)
  return useCompact() ? null : (
    <IconButton className={css.opener} icon={Command} label={t.palette} onClick={openPalette} />
  )
}

function PaletteItem() {
  return (
    <MenuItem icon={Command} onSelect={openPalette}>
      {useText(text).palette}
    </MenuItem>
  )
}

export const palette: Feature = {
  name: 'palette',
  Banner: Shortcuts,
  HeaderWidget: PaletteButton,
  SquadMenuItems: PaletteItem,
  actions: [
    {
      label: localized(text.en.shortcuts, text.zh.shortcuts),
      keys: '[Shift]+?',
      run: () => showDialog(<ShortcutList />),
    },
  ],
}
