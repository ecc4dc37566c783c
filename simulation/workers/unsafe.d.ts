/** What workerd gives a Worker with the flag `unsafe_module`. */
declare module "workerd:unsafe" {
  const unsafe: {
    /** Waits until the object is idle, and takes it out of memory. It rejects if the object is not running. */
    evict(stub: DurableObjectStub): Promise<void>;
    abortAllDurableObjects(): Promise<void>;
  };
  export default unsafe;
}
