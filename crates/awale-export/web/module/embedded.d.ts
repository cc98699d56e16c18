// `awale export` writes these into the file that it makes.

/** `../built/bindings_bg.wasm`. */
export const WASM_BASE85: string;
/** The exported model's file. */
export const MODEL_BASE85: string;
/** The level that it was exported at, if any. */
export const EXPORTED_LEVEL: number | undefined;
