// What later modules may call. They take everything else of the models through their contracts.
export { clip } from "./call-record.ts";
export { controlledConversation } from "./metered-conversation.ts";
