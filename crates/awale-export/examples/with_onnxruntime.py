"""Runs an exported model with onnxruntime: python with_onnxruntime.py agent.onnx"""

import sys

import numpy as np
import onnxruntime

session = onnxruntime.InferenceSession(sys.argv[1])
seeds = int(session.get_modelmeta().custom_metadata_map["rules.seeds_per_pit"])

# The mover's six pits, the opponent's six, the mover's store, the opponent's store.
board = np.array([[seeds] * 12 + [0, 0]], dtype=np.float32)
legal = np.ones((1, 6), dtype=np.float32)
policy, value = session.run(["policy", "value"], {"board": board, "legal": legal})
print(f"play {'ABCDEF'[policy[0].argmax()]}, value {value[0]:+.3f}")
