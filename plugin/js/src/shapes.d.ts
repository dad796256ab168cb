import type { Request, Response } from "./facade.js";

/** What a caller gives for `T`: the core has a default for all but names and texts. */
export type Given<T> = T extends readonly (infer Item)[]
  ? readonly Given<Item>[]
  : T extends object
    ? { [Key in keyof T as IsText<T[Key]> extends true ? Key : never]: T[Key] } & {
        [Key in keyof T as IsText<T[Key]> extends true ? never : Key]?: Given<T[Key]>;
      }
    : T;

type IsText<T> = [T, string] extends [string, T] ? true : false;

/** A request and its response have one name. */
export type Operation = Names<Request> & Names<Response>;

type Names<Union> = Union extends object ? keyof Union : never;

export type Fields<Op extends Operation> = Given<Extract<Request, Record<Op, unknown>>[Op]>;

export type Answer<Op extends Operation> = Extract<Response, Record<Op, unknown>>[Op];

/** Text, bytes, a file, a download, a stream of bytes, or parsed JSON. */
export type Data =
  | string
  | Uint8Array
  | ArrayBuffer
  | Blob
  | globalThis.Response
  | ReadableStream<Uint8Array>
  | AsyncIterable<Uint8Array>
  | QueryResponse;

/** Load-test results. Errors cite `name`, and the folders in it tell releases apart. */
export interface ResultFile {
  name: string;
  data: Data;
}

/** Unix seconds, and the value as Prometheus spells it. */
export type Sample = [number, string];

/** The body that Prometheus's HTTP API would answer with. */
export interface QueryResponse {
  status: "success";
  data:
    | { resultType: "vector"; result: { metric: Record<string, string>; value: Sample }[] }
    | { resultType: "matrix"; result: { metric: Record<string, string>; values: Sample[] }[] }
    | { resultType: "scalar" | "string"; result: Sample };
}
