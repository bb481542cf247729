// The element's Web Worker. It handles one drop, and is terminated to cancel or to free memory.
import { expose } from "comlink";
import { Checker } from "./checker.ts";

expose(new Checker());
