// Files that the bundler puts in the Worker, by the rules in wrangler.toml.
declare module "*.css" {
  const text: string;
  export default text;
}
declare module "*.asset.js" {
  const text: string;
  export default text;
}
