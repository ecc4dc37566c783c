// Files that the bundler puts in the Worker, by the rules in wrangler.toml.
declare module "*.css" {
  const text: string;
  export default text;
}
declare module "*.asset.js" {
  const text: string;
  export default text;
}
declare module "*.txt" {
  const bytes: ArrayBuffer;
  export default bytes;
}
declare module "*.csv" {
  const bytes: ArrayBuffer;
  export default bytes;
}
declare module "*.png" {
  const bytes: ArrayBuffer;
  export default bytes;
}
declare module "*.pdf" {
  const bytes: ArrayBuffer;
  export default bytes;
}
