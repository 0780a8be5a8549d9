-- A new type, because a restore fills the tables in this transaction, where a value from ADD VALUE cannot be used.
ALTER TYPE "Role" RENAME TO "Role_old";
CREATE TYPE "Role" AS ENUM ('read', 'submit', 'approve', 'admin', 'snapshot');
ALTER TABLE "Token" ALTER COLUMN "role" TYPE "Role" USING "role"::text::"Role";
DROP TYPE "Role_old";

-- AlterTable
ALTER TABLE "Approval" ADD COLUMN     "follows" TEXT;

-- AlterTable
ALTER TABLE "Check" ADD COLUMN     "changeDigest" TEXT,
ADD COLUMN     "filesDigest" TEXT,
ADD COLUMN     "folder" TEXT,
ADD COLUMN     "senderId" TEXT;

-- CreateTable
CREATE TABLE "Member" (
    "id" UUID NOT NULL,
    "projectId" UUID NOT NULL,
    "who" TEXT NOT NULL,
    "issuer" TEXT NOT NULL,
    "role" "Role" NOT NULL,
    "givenBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Member_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SignIn" (
    "id" UUID NOT NULL,
    "hash" TEXT NOT NULL,
    "sealedPerson" BYTEA NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SignIn_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Member_projectId_id_idx" ON "Member"("projectId", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Member_who_issuer_projectId_key" ON "Member"("who", "issuer", "projectId");

-- CreateIndex
CREATE UNIQUE INDEX "SignIn_hash_key" ON "SignIn"("hash");

-- CreateIndex
CREATE INDEX "SignIn_expiresAt_idx" ON "SignIn"("expiresAt");

-- AddForeignKey
ALTER TABLE "Member" ADD CONSTRAINT "Member_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- What was approved on the forge's own check takes no upload's word from now on.
UPDATE "Approval" SET "follows" = 'forge' FROM "Check" WHERE "Check"."id" = "Approval"."checkId" AND "Check"."eventBlob" IS NOT NULL;
