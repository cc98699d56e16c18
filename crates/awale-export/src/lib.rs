//! Awale agents as ONNX files and as pages to play on.
