// The part of fflate that an export holds. The platform's own gunzip is asynchronous, and a module
// that awaits as it loads is refused by bundlers of workers.

export { gunzipSync } from "fflate";
