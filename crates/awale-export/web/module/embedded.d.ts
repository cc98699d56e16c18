// `awale export` writes these into the file that it makes.

/** `../built/bindings_bg.wasm.gz`. */
export const WASM_GZIP_BASE64: string;
/** The exported model's file. */
export const MODEL_BASE64: string;
/** The level that it was exported at, if any. */
export const EXPORTED_LEVEL: number | undefined;
