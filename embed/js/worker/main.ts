// The element's worker. It serves one drop, and the element ends it to cancel or to free memory.
import { expose } from "comlink";
import { Checker } from "./checker.ts";

expose(new Checker());
