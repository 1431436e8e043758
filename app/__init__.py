import os

# Both libraries report usage to their makers unless told not to before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
# A question's matrices are small, and NumPy's further threads would only spin on another worker's core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
