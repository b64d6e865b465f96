/** The package's version, set by the build. */
declare const __SQUAD_VERSION__: string

/** A short hash of the source, put there by the build. */
declare const __SQUAD_BUILD__: string
