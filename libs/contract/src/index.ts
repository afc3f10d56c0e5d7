/**
 * The HTTP API, as zod schemas. Paths are below {@link API_ROOT}; a list is a JSON array of records with an `id`.
 *
 * | Route                                      | Takes              | Answers                      |
 * | ------------------------------------------ | ------------------ | ---------------------------- |
 * | POST   /auth/login                         | Credentials        | Identity, and a cookie       |
 * | POST   /auth/logout                        |                    | 204                          |
 * | GET    /auth/me                            |                    | Identity                     |
 * | GET    /auth/methods                       |                    | LoginMethods                 |
 * | GET    /auth/oidc/start                    |                    | 302 to the provider          |
 * | GET    /auth/oidc/callback                 |                    | 302 to / or /#/login?error=  |
 * | POST   /auth/password                      | PasswordChange     | 204, and a new cookie        |
 * | GET    /users                              | UserQuery          | User[]                       |
 * | GET    /users/:username                    |                    | User                         |
 * | POST   /users                              | NewUser            | 201 User; 409                |
 * | PATCH  /users/:username                    | UserChange         | User; 409                    |
 * | DELETE /users/:username                    |                    | 204                          |
 * | GET    /tokens                             | TokenQuery         | Token[]: own, or an admin all |
 * | POST   /tokens                             | NewToken           | 201 IssuedToken              |
 * | DELETE /tokens/:id                         |                    | 204                          |
 * | GET    /credentials                        | CredentialQuery    | ServiceCredential[]          |
 * | POST   /credentials                        | NewCredential      | 201 IssuedCredential; 409    |
 * | POST   /credentials/:id/rotate             | Rotation           | IssuedCredential             |
 * | DELETE /credentials/:id/previous           |                    | 204                          |
 * | DELETE /credentials/:id                    |                    | 204                          |
 * | GET    /exposure                           |                    | Exposure                     |
 * | GET    /abilities                          |                    | Abilities                    |
 * | GET    /overview                           |                    | Overview                     |
 * | GET    /services                           | ServiceQuery       | Service[]                    |
 * | GET    /services/:name                     |                    | Service                      |
 * | GET    /services/:name/instances           | InstanceQuery      | Instance[]                   |
 * | GET    /instances                          | InstanceSearch     | InstanceMatch[]              |
 * | GET    /services/:name/instances/:id       |                    | Instance                     |
 * | POST   /services/:name/instances           | NewInstance        | 201 Instance; 409            |
 * | PUT    /services/:name/instances/:id       | InstanceFields     | Instance; 409                |
 * | DELETE /services/:name/instances/:id       |                    | 204; 409                     |
 * | PATCH  /services/:name/overrides/:id       | OverrideChange     | 204                          |
 * | GET    /services/:name/overrides           | OverrideQuery      | Override[]                   |
 * | GET    /services/:name/check               |                    | Check; 404                   |
 * | PUT    /services/:name/check               | CheckSettings      | Check                        |
 * | DELETE /services/:name/check               |                    | 204                          |
 * | GET    /services/:name/consumers           | ConsumerQuery      | Consumer[]                   |
 * | GET    /timeline                           | TimelineQuery      | TimelineEvent[]              |
 * | GET    /timeline/chart                     | ChartQuery         | Chart                        |
 * | GET    /prometheus/targets                 | TargetQuery        | TargetGroup[]; 503           |
 * | GET    /config                             | ConfigContextQuery | ConfigContext[]              |
 * | GET    /config/:context                    |                    | ConfigValues                 |
 * | POST   /config/:context/releases           | ReleaseRequest     | 201 Release; 409; 413        |
 * | GET    /config/:context/releases           | ReleaseQuery       | ReleaseSummary[]             |
 * | GET    /config/:context/releases/:revision |                    | Release                      |
 * | GET    /config/:context/effective          |                    | EffectiveConfig              |
 * | GET    /config/:context/comparison         | ComparisonQuery    | Comparison                   |
 * | GET    /config/:context/export             | ExportQuery        | a file                       |
 * | POST   /config/:context/reveal             | RevealRequest      | RevealedSecret               |
 * | GET    /config/:context/acks               | AckQuery           | AckReport                    |
 * | GET    /config/:context/canary             |                    | Canary; 404                  |
 * | PUT    /config/:context/canary/:id         | CanarySelector     | Canary                       |
 * | POST   /config/:context/canary/:id/promote |                    | 201 Release; 409             |
 * | POST   /config/:context/canary/:id/abort   | Verdict            | 204                          |
 * | GET    /config-search                      | ConfigSearch       | ConfigMatch[]                |
 * | POST   /change-sets                        | ChangeSetRequest   | 201 ChangeSetResult          |
 * | POST   /change-sets/preview                | ChangeSetRequest   | ChangeSetPreview             |
 * | POST   /change-sets/import                 | ImportRequest      | ImportPreview                |
 * | GET    /drafts                             | DraftQuery         | DraftSummary[]: own          |
 * | GET    /drafts/:context                    |                    | Draft                        |
 * | PATCH  /drafts/:context                    | DraftChange        | Draft                        |
 * | DELETE /drafts/:context                    |                    | 204                          |
 * | GET    /proposals                          | ProposalQuery      | ProposalSummary[]            |
 * | POST   /proposals                          | ChangeSetRequest   | 201 Proposal                 |
 * | GET    /proposals/:id                      |                    | Proposal                     |
 * | POST   /proposals/:id/approve              | Verdict            | 201 ChangeSetResult          |
 * | POST   /proposals/:id/reject               | Verdict            | 204; its author too          |
 * | GET    /schemas                            | SchemaQuery        | SchemaSummary[]              |
 * | GET    /schemas/:app                       |                    | AppSchema; 404               |
 * | PUT    /schemas/:app                       | SchemaChange       | AppSchema                    |
 * | DELETE /schemas/:app                       |                    | 204                          |
 * | GET    /webhooks                           | WebhookQuery       | Webhook[]                    |
 * | POST   /webhooks                           | NewWebhook         | 201 IssuedWebhook            |
 * | DELETE /webhooks/:id                       |                    | 204                          |
 * | GET    /sessions                           | SessionQuery       | Session[]; 501               |
 * | GET    /sessions/:id                       |                    | SessionDetail                |
 * | DELETE /sessions/:id                       |                    | 204; 501                     |
 * | GET    /locks                              | ZnodeQuery         | LockReport                   |
 * | GET    /ensemble                           |                    | Ensemble                     |
 * | GET    /ensemble/series                    | SeriesQuery        | EnsembleSeries               |
 * | GET    /znodes                             | ZnodeQuery         | Znode                        |
 * | GET    /znodes/children                    | ZnodeChildQuery    | ZnodeChild[]                 |
 * | GET    /znodes/search                      | ZnodeSearch        | ZnodeFindings                |
 * | GET    /znodes/world-writable              | ZnodeQuery         | ZnodeFindings                |
 * | GET    /znodes/access                      | ZnodeQuery         | ZnodeAccess                  |
 * | POST   /znodes                             | NewZnode           | 201 Znode; 409               |
 * | PUT    /znodes                             | ZnodeEdit          | Znode; 409                   |
 * | DELETE /znodes                             | ZnodeDeletion      | 204; 409                     |
 * | POST   /znodes/acl/preview                 | AclChange          | AclPreview                   |
 * | PUT    /znodes/acl                         | AclChange          | Znode; 409                   |
 * | GET    /audit                              | AuditQuery         | AuditRow[]                   |
 * | GET    /audit/export                       | AuditExportQuery   | a CSV file                   |
 * | GET    /audit/:id                          |                    | AuditDetail                  |
 * | GET    /events                             |                    | server-sent LiveEvent stream |
 *
 * Every failure is a {@link Problem}.
 */
export * from './audit';
export * from './auth';
export * from './checks';
export * from './config';
export * from './config-changes';
export * from './config-rollout';
export * from './config-schemas';
export * from './covers';
export * from './credentials';
export * from './ensemble';
export * from './events';
export * from './http';
export * from './instances';
export * from './locks';
export * from './overview';
export * from './permissions';
export * from './problem';
export * from './prometheus';
export * from './secret-mask';
export * from './services';
export * from './timeline';
export * from './users';
export * from './webhooks';
export * from './znodes';
