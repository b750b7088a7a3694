# docs/docker.md explains the commands.
services:
  # It has no depends_on, so a run against a cloud provider does not start Ollama.
  axe:
    build: .
    profiles: [cli]
    user: "10001:10001"
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Collects the processes that an agent's commands leave behind.
    init: true
    tmpfs: ["/tmp/axe:mode=1777"]
    volumes:
      # In the short form, a folder without ./ before it would be taken for a volume.
      - type: bind
        source: ${AXE_CONFIG_DIR:-./my-config}
        target: /home/axe/.config/axe
        bind: { create_host_path: true }
      - axe-data:/home/axe/.local/share/axe
    # A name without a value is passed on only when it is set.
    environment:
      - AXE_OLLAMA_BASE_URL=${AXE_OLLAMA_BASE_URL:-http://ollama:11434}
      - ANTHROPIC_API_KEY
      - ATLASCLOUD_API_KEY
      - GEMINI_API_KEY
      - LITELLM_API_KEY
      - MINIMAX_API_KEY
      - OPENAI_API_KEY
      - OPENCODE_API_KEY
      - OPENROUTER_API_KEY
      - TAVILY_API_KEY
      - AWS_ACCESS_KEY_ID
      - AWS_SECRET_ACCESS_KEY
      - AWS_SESSION_TOKEN
      - AWS_BEARER_TOKEN_BEDROCK
      - AWS_REGION
      - AWS_DEFAULT_REGION

  # No port is published: only the other service can reach it.
  ollama:
    image: ollama/ollama
    profiles: [ollama]
    volumes:
      - ollama-models:/root/.ollama

volumes:
  # The same volume as in `docker run -v axe-data:...`.
  axe-data:
    name: axe-data
  ollama-models:
