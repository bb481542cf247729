import { SkillValidatorElement } from "./element/element.ts";

export { SkillValidatorElement };
export type { SkillValidatorEvents } from "./element/element.ts";

// A page may load the script twice, from two URLs.
if (!customElements.get("skill-validator")) {
  customElements.define("skill-validator", SkillValidatorElement);
}
