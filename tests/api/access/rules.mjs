// Who may use a route. A rule takes a caller and an access level, and gives the status of the
// refusal, or nothing if the caller is let in. `scope` is the one that a token must have for it.

const ROLES = [undefined, "reader", "publisher", "owner"];

export const mayRead = (caller, level) =>
  level === "open" || (caller.scopes.includes("read") && Boolean(caller.role || caller.granted));
export const maySee = (caller, level) => level !== "private" || mayRead(caller, level);

const rule = (scope, refusal) => ({ scope, refusal });

export const anyone = rule("read", () => undefined);
export const signedIn = rule("read", (caller) => (caller.name ? undefined : 401));
export const listing = rule("read", (caller, level) => (maySee(caller, level) ? undefined : 404));

/** The only rule that lets anything from inside a package out. */
export const contents = {
  ...rule("read", (caller, level) =>
    mayRead(caller, level) ? undefined : caller.name ? 404 : 401,
  ),
  reveals: true,
};

/** Discovery, which offers open skills alone, whoever asks. Its 0.1 form names their files. */
export const discovery = { ...anyone, revealsOpen: true };
export const openOnly = {
  ...discovery,
  refusal: (_, level) => (level === "open" ? undefined : 404),
};

/** A page that shows the listing above the contents. */
export const viewer = {
  ...contents,
  refusal: (caller, level) => listing.refusal(caller, level) ?? contents.refusal(caller, level),
};

/** `status` is for an account that has the scope and fails `test`. */
export const account = (scope, test = () => true, status = 403) =>
  rule(scope, (caller) => {
    if (!caller.name) return 401;
    if (!caller.scopes.includes(scope)) return 403;
    return test(caller) ? undefined : status;
  });

export const role = (least, scope, status) =>
  account(scope, (caller) => ROLES.indexOf(caller.role) >= ROLES.indexOf(least), status);

export const operator = (status) => account("manage", (caller) => caller.operator, status);

export const asker = rule("read", (caller, level) => {
  const refusal = account("read").refusal(caller) ?? listing.refusal(caller, level);
  return refusal ?? (mayRead(caller, level) ? 409 : undefined);
});

/** Sign-up, which is closed. */
export const nobody = rule("read", () => 403);
