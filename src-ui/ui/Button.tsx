import clsx from 'clsx'
import type { LucideIcon } from 'lucide-react'
import { forwardRef, type ButtonHTMLAttributes } from 'react'
import css from './Button.module.css'

interface ButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  variant?: 'outline' | 'primary' | 'ghost'
  icon?: LucideIcon
}

export const Button = forwardRef<HTMLButtonElement, ButtonProps>(function Button(
  { variant = 'outline', icon: Icon, className, children, ...rest },
  ref,
) {
  return (
    <button type="button" {...rest} ref={ref} className={clsx(css.button, css[variant], className)}>
      {Icon && <Icon size={14} />}
      {children}
    </button>
  )
})

type IconButtonProps = ButtonHTMLAttributes<HTMLButtonElement> & { icon: LucideIcon; label: string }

export const IconButton = forwardRef<HTMLButtonElement, IconButtonProps>(function IconButton(
  { icon: Icon, label, className, ...rest },
  ref,
) {
  return (
    <button type="button" aria-label={label} title={label} {...rest} ref={ref} className={clsx(css.icon, className)}>
      <Icon size={16} strokeWidth={1.8} />
    </button>
  )
})
