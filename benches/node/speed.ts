import { rounded, timePlan } from "./measure.ts";
import { BY_COUNT, BY_NAME, SIZES, cluster, request } from "./workload.ts";

console.log(`plan() in Node ${process.version}, plain objects in and out`);
console.table(
  SIZES.map((replicas) => ({
    replicas,
    "by count (µs)": rounded(timePlan([cluster(replicas), request(BY_COUNT)])),
    "by name (µs)": rounded(timePlan([cluster(replicas), request(BY_NAME)])),
  })),
);
