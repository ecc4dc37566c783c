/** What the simulation asks of the relay, inside workerd. */
export type Order =
  | { do: "deliver"; queue: string; bodies: string[] }
  | { do: "fire"; cron: string }
  | { do: "set_clock"; offset_ms: number }
  | { do: "evict"; binding: string; name: string }
  | { do: "abort" };

export interface HostSetup {
  data: string;
  variables: Record<string, string>;
  queues_url: string;
  offset_ms: number;
}

export interface HostReady {
  url: string;
  relay_url: string;
  /** The largest batch that each queue's consumer takes. */
  batch_sizes: Record<string, number>;
}
