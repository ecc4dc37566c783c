export interface UnknownPayee {
  key: string;
  name: string;
}

/** What a model said of a payee. With no category, it is still not asked again. */
export interface ModelGuess {
  key: string;
  category: string | null;
}

export interface BookGuesses {
  /** Businesses whose spending has no category, and about which no model was asked yet. */
  unknownPayees(limit: number): Promise<UnknownPayee[]>;
  /** Files their spending in open months, and what comes later, where nothing else gives it a category. */
  takeModelGuesses(guesses: ModelGuess[], model: string): Promise<void>;
}
