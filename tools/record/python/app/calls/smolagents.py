from smolagents import OpenAIModel, ToolCallingAgent

from app.shared import GPT, PROMPT


def gpt() -> None:
    """The mock never calls the tool that ends a run, so each run is one step and a last call for the answer."""
    for stream in (False, True):
        agent = ToolCallingAgent(tools=[], model=OpenAIModel(GPT), max_steps=1, stream_outputs=stream)
        agent.prompt_templates["system_prompt"] = PROMPT
        agent.run(PROMPT)
