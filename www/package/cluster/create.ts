import { init, Session } from "#engine";
import { fetchFrom } from "./fetch.js";
import type { Cluster, ClusterOptions, Listener, ListenOptions } from "./types.js";

/** `listen` is all that differs between Node and browsers. */
export async function create(
  options: ClusterOptions,
  listen: (session: Session, options?: ListenOptions) => Promise<Listener>,
): Promise<Cluster> {
  await init();
  const session = Session.of(options);
  return {
    fetch: (input, given) => fetchFrom(session, input, given),
    listen: (given) => listen(session, given),
    objects: () => session.objects(),
    history: (given) => session.history(given),
    scenario: (filter) => session.scenario(filter),
    close: () => session.close(),
  };
}
