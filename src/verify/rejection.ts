/** Why a proposal failed a check, in words that the model can act on when it is asked again. */
export class Rejection extends Error {
  override readonly name: string = 'Rejection';
}
