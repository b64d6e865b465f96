import { Component, type ReactNode } from 'react'

interface BoundaryProps {
  /** What to show after a render error. Without it, nothing is shown. */
  fallback?: (error: Error, retry: () => void) => ReactNode
  children: ReactNode
}

/** Keeps a render error from reaching DSH, or from taking the rest of the panel with it. */
export class Boundary extends Component<BoundaryProps, { error: Error | null }> {
  override state: { error: Error | null } = { error: null }

  static getDerivedStateFromError(error: Error) {
    return { error }
  }

  override render(): ReactNode {
    const { error } = this.state
    return error ? this.props.fallback?.(error, () => this.setState({ error: null })) : this.props.children
  }
}
