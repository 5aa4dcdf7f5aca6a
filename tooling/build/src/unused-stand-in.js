// Takes the place of code that a dependency loads at start-up for a feature that we never use.
class Unused {}

export default Unused;
export { Unused as AjvJsonSchemaValidator, Unused as FormData };
export const [Blob, File, fileFrom, fileFromSync, blobFrom, blobFromSync, formDataToBlob] = [];
