"""The SDK has no server of its own, so this is an endpoint such as a team would write."""

from agents import AgentsException, Runner, SQLiteSession
from fastapi import FastAPI, HTTPException
from openai import APIStatusError
from pydantic import BaseModel

from agent import agent

app = FastAPI()


class Question(BaseModel):
    input: str
    conversation_id: str


@app.post("/chat")
async def chat(question: Question) -> dict[str, object]:
    session = SQLiteSession(question.conversation_id, "sessions.db")
    try:
        result = await Runner.run(agent, question.input, session=session)
    except APIStatusError as error:
        # As a bare 500, an empty account would look like any other failure.
        raise HTTPException(error.status_code, error.body) from error
    except AgentsException as error:
        raise HTTPException(422, str(error)) from error
    finally:
        session.close()
    return {
        "answer": result.final_output,
        "items": [item.to_input_item() for item in result.new_items],
        "usage": result.context_wrapper.usage,
    }
