from google.genai import Client

from app.shared import GEMINI, PROMPT, drain


def generate_content() -> None:
    with Client() as client:
        generate_content_of(client)


def generate_content_of(client: Client) -> None:
    client.models.generate_content(model=GEMINI, contents=PROMPT)
    drain(client.models.generate_content_stream(model=GEMINI, contents=PROMPT))
