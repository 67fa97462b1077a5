"""The people who use Chatcheck, and what is handed to an agent."""
