// A query lives in the address's fragment, which can be shared but reaches no server's log.

/** `program` is the JSON of a suggestion that was taken for the question. */
export function addressOf({ question, as_of, mode, program, entities = [] }) {
  const pairs = [["q", question], ["as_of", as_of], ["mode", mode], ["program", program]].filter(([, value]) => value);
  const choices = entities.flatMap(({ text, id }) => [["name", text], ["id", id]]);
  return `#${new URLSearchParams([...pairs, ...choices])}`;
}

export function queryIn(address) {
  const fields = new URLSearchParams(address.slice(1));
  const ids = fields.getAll("id");
  return {
    view: fields.get("view") ?? undefined,
    question: fields.get("q") ?? "",
    as_of: fields.get("as_of") ?? undefined,
    mode: fields.get("mode") ?? undefined,
    program: fields.get("program") ?? undefined,
    entities: fields.getAll("name").slice(0, ids.length).map((text, n) => ({ text, id: ids[n] })),
  };
}
