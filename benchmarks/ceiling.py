"""An empty FastAPI endpoint: what the web stack allows when there is nothing to do."""

from fastapi import FastAPI

app = FastAPI()


@app.get("/")
async def empty() -> dict[str, str]:
    return {}
