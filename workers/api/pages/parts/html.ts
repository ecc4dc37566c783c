import type { JSX } from "hono/jsx/jsx-runtime";

export type Html = JSX.Element;
