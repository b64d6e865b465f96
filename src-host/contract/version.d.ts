/** The package's version, set by the build. */
declare const __SQUAD_VERSION__: string
